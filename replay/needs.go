package replay

const sourceAssumed = "assumed"

func reachOf(server string) string {
	if server == "builtin" {
		return ReachBuiltin
	}
	return ReachMCP
}
