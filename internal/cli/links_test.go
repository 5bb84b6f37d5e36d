package cli

import (
	"io/fs"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"
)

var (
	codeInPage = regexp.MustCompile("(?ms)^```.*?^```$")
	linkInPage = regexp.MustCompile("`[^`\n]*`" + `|\]\(([^)]+)\)|src="([^"]+)"`) // inline code holds no links
	heading    = regexp.MustCompile(`(?m)^#+ (.*)`)
	notInSlug  = regexp.MustCompile(`[^\pL\pN _-]`)
)

func prose(t *testing.T, page string) string {
	return codeInPage.ReplaceAllString(readPage(t, page), "")
}

// anchors are those that GitHub gives a page's headings.
func anchors(text string) (slugs []string) {
	for _, match := range heading.FindAllStringSubmatch(text, -1) {
		slugs = append(slugs, strings.ReplaceAll(notInSlug.ReplaceAllString(strings.ToLower(match[1]), ""), " ", "-"))
	}
	return slugs
}

func TestManualLinksResolve(t *testing.T) {
	project := os.DirFS(projectRoot)
	pages, err := fs.Glob(project, "docs/*.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, page := range pages {
		if !strings.Contains(prose(t, "README.md"), "("+page) {
			t.Errorf("README.md does not link to %s", page)
		}
	}
	for _, page := range append(pages, "README.md", "CHANGELOG.md") {
		for _, match := range linkInPage.FindAllStringSubmatch(prose(t, page), -1) {
			link := match[1] + match[2]
			if link == "" || strings.Contains(link, "://") {
				continue
			}
			file, anchor, _ := strings.Cut(link, "#")
			target := page
			if file != "" {
				target = path.Join(path.Dir(page), file)
			}
			if _, err := fs.Stat(project, target); err != nil {
				t.Errorf("%s links to %s, which does not exist", page, link)
			} else if anchor != "" && !slices.Contains(anchors(prose(t, target)), anchor) {
				t.Errorf("%s links to %s, and there is no such heading", page, link)
			}
		}
	}
}
