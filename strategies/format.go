package strategies

// FormatOf names the format of a result, for reports.
func FormatOf(call Call, result Result) string {
	return "text"
}
