package server

import (
	"cmp"
	"context"
	"encoding/base64"
	"fmt"
	"path"
	"path/filepath"
	"strings"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/jscls/jscls/internal/app/diff"
	"github.com/jscls/jscls/internal/app/modules"
	"github.com/jscls/jscls/internal/base/safetext"
	"github.com/jscls/jscls/internal/view/report"
	"github.com/jscls/jscls/internal/workspace"
)

// comparisonPages make the pages of a comparison, by the name that stands in their URIs for a view.
var comparisonPages = map[string]func(*workspace.Comparison) string{
	"diff": unifiedPage,
	"before": func(c *workspace.Comparison) string {
		return sidePage(c, func(c diff.AppChange) string { return c.Before })
	},
	"after": func(c *workspace.Comparison) string {
		return sidePage(c, func(c diff.AppChange) string { return c.After })
	},
}

// comparing is what a page of a comparison has besides its cache, which is the new one.
type comparing struct {
	part string // "" for any other page
	old  workspace.Ref
}

// query holds the old side's URI, in letters that no client encodes differently.
func (c comparing) query() string {
	if c.part == "" {
		return ""
	}
	return base64.RawURLEncoding.EncodeToString([]byte(firstPageOf(c.old).virtualURI()))
}

func (s *server) parseComparing(part, query string) (comparing, error) {
	text, err := base64.RawURLEncoding.DecodeString(query)
	if err != nil {
		return comparing{}, invalidParams("a comparison's URI: %v", err)
	}
	u, err := uri.Parse(string(text))
	if err != nil || u.Query() != "" {
		return comparing{}, invalidParams("a comparison's URI does not say what to compare with")
	}
	old, err := s.parsePage(u)
	if old.lost != "" {
		old.Entry = old.lost // which no entry is called, so that it does not stand for them all
	}
	return comparing{part, old.Ref}, err
}

func (s *server) diff(ctx context.Context, oldURI uri.URI, rest arguments) (any, error) {
	var newURI uri.URI
	if err := rest.parse(1, &newURI); err != nil {
		return nil, err
	}
	old, err := s.parseScope(oldURI)
	if err != nil {
		return nil, err
	}
	new, err := s.parseScope(newURI)
	if err != nil {
		return nil, err
	}
	busyWith(ctx, "Comparing V8 code caches")
	comparison, err := s.caches.Compare(ctx, old, new)
	if err != nil {
		return nil, err
	}
	result := object{"title": comparisonTitle(old, new), "problems": convert(comparison.Unread, describeUnread)}
	result["facts"] = convert(comparison.Facts, report.DescribeFact)
	result["packages"] = convert(comparison.Packages, func(p diff.PackageChange) string { return safetext.Line(p.String()) })
	for field, part := range map[string]string{"page": "diff", "before": "before", "after": "after"} {
		page := firstPageOf(new)
		page.comparing = comparing{part, old}
		result[field] = page.virtualURI()
	}
	places := s.placeFinder()
	locate := func(at modules.Place) *protocol.Location {
		if at.Function < 0 {
			return nil
		}
		return places.locate(ctx, at)
	}
	result["changes"] = convert(comparison.Changes, func(c diff.AppChange) object {
		return object{
			"change": c.Kind, "name": safetext.Line(c.Label), "path": safetext.Line(c.Path),
			"old": locate(c.OldAt), "new": locate(c.NewAt), "package": safetext.Line(c.Package),
		}
	})
	return result, ctx.Err()
}

// comparisonTitle gives each side its name and, if those are equal, the nearest folder or file that is not.
func comparisonTitle(old, new workspace.Ref) string {
	partsOf := func(ref workspace.Ref) []string {
		return strings.Split(path.Join(filepath.ToSlash(ref.Path), ref.Entry), "/")
	}
	a, b := partsOf(old), partsOf(new)
	oldName, newName := a[len(a)-1], b[len(b)-1]
	for i := 2; oldName == newName && i <= min(len(a), len(b)); i++ {
		if x, y := a[len(a)-i], b[len(b)-i]; x != y {
			oldName, newName = oldName+" ("+x+")", newName+" ("+y+")"
		}
	}
	return safetext.Line(oldName + " ↔ " + newName)
}

// comparisonText returns the lines of a page of a comparison.
func (l *linker) comparisonText(ctx context.Context) (string, error) {
	busyWith(ctx, "Comparing V8 code caches")
	comparison, err := l.caches.Compare(ctx, l.ref.old, workspace.Ref{Path: l.ref.Path, Entry: cmp.Or(l.ref.Entry, l.ref.lost)})
	if err != nil {
		return "// " + plainMessage(err) + "\n", ctx.Err()
	}
	return comparisonPages[l.ref.part](comparison), nil
}

func describeUnread(u modules.Unread) string { return plainMessage(u) }

func describeChange(c diff.AppChange) string {
	text := fmt.Sprintf("%-8s %s", c.Kind, c.Label)
	if c.Path != "" && !c.IsFile {
		text += " in " + c.Path
	}
	if c.Reason != "" {
		text += " (" + c.Reason + ")"
	}
	return safetext.Line(text)
}

// changeList is the same on both sides, so an editor's diff shows only the code as changed.
func changeList(c *workspace.Comparison, prefix string) *strings.Builder {
	var text strings.Builder
	for _, change := range c.Changes {
		fmt.Fprintf(&text, "%s%s\n", prefix, describeChange(change))
	}
	for _, fact := range c.Facts {
		fmt.Fprintf(&text, "%s%-8s %s\n", prefix, "fact", report.DescribeFact(fact))
	}
	for _, p := range c.Packages {
		fmt.Fprintf(&text, "%s%-8s %s\n", prefix, "package", safetext.Line(p.String()))
	}
	for _, unread := range c.Unread {
		fmt.Fprintf(&text, "%snot compared: %s\n", prefix, describeUnread(unread))
	}
	if text.Len() == 0 {
		text.WriteString(prefix + "No function differs.\n")
	}
	return &text
}

func unifiedPage(c *workspace.Comparison) string {
	text := changeList(c, "")
	for _, change := range c.Changes {
		name := safetext.Line(strings.TrimPrefix(change.Path+": "+change.Label, ": "))
		if unified := change.Unified("old "+name, "new "+name); unified != "" {
			text.WriteString("\n" + unified)
		}
	}
	return text.String()
}

func sidePage(c *workspace.Comparison, codeOf func(diff.AppChange) string) string {
	text := changeList(c, "// ")
	for _, change := range c.Changes {
		if change.Before != "" || change.After != "" {
			fmt.Fprintf(text, "\n// %s\n", describeChange(change))
		}
		if code := codeOf(change); code != "" {
			text.WriteString(strings.TrimSuffix(code, "\n") + "\n")
		}
	}
	return text.String()
}
