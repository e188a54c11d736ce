// Package prune counts and deletes what tare keeps of its user's sessions.
package prune

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/tare/tare/internal/home"
	"github.com/tare/tare/internal/store"
)

// Kinds are the things that can be pruned. Each but the first two is a folder
// of the data directory.
var Kinds = []string{"originals", "ledger", "cassettes", "servers"}

// Options say what to delete. The zero value deletes only expired originals.
type Options struct {
	Before time.Time // whatever was last used before it
	Only   []string  // of these [Kinds]; of all if empty
	DryRun bool
}

// Run prunes, and prints what went and what is left. A kind that fails does not stop the others.
func Run(w io.Writer, kept *store.Store, options Options) (err error) {
	table := tabwriter.NewWriter(w, 0, 0, 3, ' ', 0)
	verb := "deleted"
	if options.DryRun {
		verb = "would delete"
	}
	fmt.Fprintf(table, "\t%s\tkept\n", verb)
	inStore := false
	for _, kind := range Kinds {
		if len(options.Only) > 0 && !slices.Contains(options.Only, kind) {
			continue
		}
		var count store.Count
		var fault error
		switch kind {
		case "originals":
			count, fault = kept.PruneOriginals(options.Before, options.DryRun)
		case "ledger":
			count, fault = kept.PruneLedger(options.Before, options.DryRun)
		default:
			count, fault = folder(kind, options)
		}
		if err = errors.Join(err, fault); fault == nil {
			inStore = inStore || slices.Contains(Kinds[:2], kind)
			fmt.Fprintf(table, "%s\t%s\t%s\n", kind, amount(count.PrunedItems, count.PrunedBytes),
				amount(count.Items-count.PrunedItems, count.Bytes-count.PrunedBytes))
		}
	}
	if inStore && !options.DryRun {
		err = errors.Join(err, kept.Shrink())
	}
	fmt.Fprintf(table, "\nin %s\n", filepath.Dir(kept.Path()))
	return errors.Join(err, table.Flush())
}

func amount(items, bytes int64) string {
	switch {
	case bytes == 0:
		return fmt.Sprint(items)
	case bytes < 1e6:
		return fmt.Sprintf("%d (%.1f kB)", items, float64(bytes)/1e3)
	default:
		return fmt.Sprintf("%d (%.1f MB)", items, float64(bytes)/1e6)
	}
}

// folder prunes the files that tare wrote under a folder. It follows no link,
// and leaves labelled needs, which are the user's own work.
func folder(name string, options Options) (count store.Count, err error) {
	root, err := home.Path(name)
	if err != nil {
		return count, err
	}
	err = filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		plain := strings.TrimSuffix(strings.TrimSuffix(path, ".gz"), ".zst")
		isOurs := strings.HasSuffix(plain, ".jsonl") && !strings.HasSuffix(plain, ".needs.jsonl") || name == "servers"
		if err != nil || !entry.Type().IsRegular() || !isOurs {
			return err
		}
		info, err := entry.Info()
		if err != nil {
			return err
		}
		count.Items, count.Bytes = count.Items+1, count.Bytes+info.Size()
		if !info.ModTime().Before(options.Before) {
			return nil
		}
		count.PrunedItems, count.PrunedBytes = count.PrunedItems+1, count.PrunedBytes+info.Size()
		if options.DryRun {
			return nil
		}
		return os.Remove(path)
	})
	if errors.Is(err, fs.ErrNotExist) && count.Items == 0 {
		err = nil
	}
	return count, err
}
