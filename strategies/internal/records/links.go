package records

import (
	"slices"
	"strings"

	"github.com/tare/tare/internal/jsontree"
)

// A member is a value of an object or list. One that is set aside is left out
// of the rendering, and shown only by a search that matches it.
type member struct {
	*jsontree.Node
	aside bool
}

// members sets aside the links that a web API attaches to a record for
// programs to follow. The record's own address stays. Among a few links, so does
// one that extends no other and is no template: it may be an image or a download.
func (w *writer) members(node *jsontree.Node) []member {
	members := make([]member, len(node.Children))
	var links []*member
	for i := range members {
		members[i].Node = &node.Children[i]
		if isLink(members[i].Node) {
			links = append(links, &members[i])
		}
	}
	const mostLinks = 200 // past this the object is a table of links, and they are its data
	if len(links) < 2 || len(links) > mostLinks {
		return members
	}
	own := slices.MinFunc(links, func(a, b *member) int { return linkRank(a.Key) - linkRank(b.Key) })
	for _, link := range links {
		derived := slices.ContainsFunc(links, func(other *member) bool {
			return other != link && strings.HasPrefix(link.Text, other.Text) && (other == own || len(other.Text) < len(link.Text))
		})
		if link.aside = link != own && (derived || strings.Contains(link.Text, "{") || len(links) > 4); link.aside {
			w.doc.Omit("secondary URLs")
		}
	}
	return members
}

func isLink(node *jsontree.Node) bool {
	if node.Kind != '"' || !strings.HasPrefix(node.Text, "https://") && !strings.HasPrefix(node.Text, "http://") {
		return false
	}
	name := strings.ToLower(node.Key)
	return strings.HasSuffix(name, "url") || strings.HasSuffix(name, "uri") || strings.HasSuffix(name, "href") || name == "self"
}

// linkRank puts first the address that a person would open.
func linkRank(name string) int {
	switch name = strings.ToLower(name); {
	case strings.HasPrefix(name, "html"), strings.HasPrefix(name, "web"):
		return 0
	case name == "url":
		return 1
	default:
		return 2
	}
}
