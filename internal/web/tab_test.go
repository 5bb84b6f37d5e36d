package web

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/emulation"
	keyboard "github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

// tab is the workbench in Chromium, worked with the keyboard.
type tab struct {
	client
	ctx       context.Context
	downloads string
}

// openTab fails the test if the page throws an error, or breaks its content
// security policy, as loading anything from outside would.
func openTab(t *testing.T, config Config) tab {
	if os.Getenv("ESPALIER_BROWSER_TESTS") != "1" {
		t.Skip("set ESPALIER_BROWSER_TESTS=1, with chromium and the Noto fonts installed")
	}
	b := tab{client: start(t, config), downloads: t.TempDir()}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(t.Context()), 5*time.Minute)
	t.Cleanup(cancel)
	// Containers seldom allow a sandbox. The browser can look up no name, and
	// opens only the test's own server.
	ctx, cancel = chromedp.NewExecAllocator(ctx, append(chromedp.DefaultExecAllocatorOptions[:], chromedp.NoSandbox,
		chromedp.Flag("no-proxy-server", true), chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"))...)
	t.Cleanup(cancel)
	b.ctx, cancel = chromedp.NewContext(ctx)

	b.do()
	messages, done := chromedp.Console(b.ctx), make(chan struct{})
	go func() {
		defer close(done)
		for message, err := range messages {
			if err != nil {
				return
			} else if message.IsException() || message.Source == "security" {
				t.Errorf("the console says: %v", message)
			}
		}
	}()
	t.Cleanup(func() {
		cancel()
		<-done
	})
	must(chromedp.CallBrowser(b.ctx, browser.SetDownloadBehavior,
		browser.SetDownloadBehaviorParams{Behavior: browser.SetDownloadBehaviorBehaviorAllow, DownloadPath: b.downloads}))
	b.look(desktop, "light")
	b.do(chromedp.Navigate(b.URL))
	b.until(`document.querySelector("nav [aria-current]")`)
	return b
}

func (b tab) do(steps ...chromedp.Action[chromedp.Void]) {
	b.Helper()
	if err := chromedp.Do(b.ctx, steps...); err != nil {
		b.Fatal(err)
	}
}

func (b tab) value[T any](script string, args ...any) T {
	b.Helper()
	value, err := chromedp.Run(b.ctx, chromedp.Evaluate[T](fmt.Sprintf(script, args...), chromedp.EvalAwaitPromise))
	if err != nil {
		b.Fatal(err)
	}
	return value
}

func (b tab) until(script string, args ...any) {
	b.Helper()
	script = fmt.Sprintf(script, args...)
	for deadline := time.Now().Add(time.Minute); !b.value[bool]("Boolean(%s)", script); time.Sleep(50 * time.Millisecond) {
		if time.Now().After(deadline) {
			b.Fatalf("it never came true that %s; the page says:\n%s", script, b.value[string]("document.body.innerText"))
		}
	}
}

// sees waits until a visible element holds the text.
func (b tab) sees(selector, text string) {
	b.Helper()
	b.until(`[...document.querySelectorAll(%q)].some(e => e.checkVisibility() && e.textContent.includes(%q))`, selector, text)
}

// reach presses Tab, or Shift and Tab, until an element has the focus.
func (b tab) reach(selector string) {
	b.Helper()
	var modifier chromedp.Modifier
	if b.value[bool]("!!(document.activeElement.compareDocumentPosition(document.querySelector(%q)) & Node.DOCUMENT_POSITION_PRECEDING)", selector) {
		modifier = chromedp.ModifierShift
	}
	for presses := 0; !b.value[bool]("document.activeElement.matches(%q)", selector); presses++ {
		if b.do(chromedp.KeyEvent(kb.Tab, chromedp.KeyModifiers(modifier))); presses == 60 {
			b.Fatalf("the keyboard cannot reach %s", selector)
		}
	}
}

func (b tab) press(selector string) {
	b.Helper()
	b.reach(selector)
	b.do(chromedp.KeyEvent(kb.Enter))
}

func (b tab) visit(view string) {
	b.Helper()
	b.press("nav [href='#" + view + "']")
	b.until(`!document.getElementById("%s-view").hidden`, view)
}

// paste replaces all that a field holds.
func (b tab) paste(selector, text string) {
	b.Helper()
	b.reach(selector)
	b.value[bool]("document.activeElement.select(), true")
	must(chromedp.Call(b.ctx, keyboard.InsertText, keyboard.InsertTextParams{Text: text}))
}

// downloaded waits for a file, and returns its path.
func (b tab) downloaded(name string) string {
	b.Helper()
	path := filepath.Join(b.downloads, name)
	b.await(name+" is downloaded", func() bool {
		info, err := os.Stat(path)
		return err == nil && info.Size() > 0
	})
	return path
}

const desktop, phone = 1200, 360 // pixels

func (b tab) look(width int64, scheme string) {
	b.do(chromedp.EmulateViewport(width, 740))
	must(chromedp.Call(b.ctx, emulation.SetEmulatedMedia,
		emulation.SetEmulatedMediaParams{Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: scheme}}}))
}

// admire checks that the view fits each screen and follows each colour scheme.
// With -artifacts it leaves a picture of each.
func (b tab) admire(name string) {
	b.Helper()
	for _, screen := range []struct {
		width  int64
		scheme string
	}{{phone, "light"}, {desktop, "dark"}, {desktop, "light"}} {
		b.look(screen.width, screen.scheme)
		if width := b.value[int64]("document.documentElement.scrollWidth"); width > screen.width {
			b.Errorf("%s is %d pixels wide on a screen of %d", name, width, screen.width)
		}
		if red := b.value[int](`+getComputedStyle(document.documentElement).backgroundColor.match(/\d+/)`); red < 128 != (screen.scheme == "dark") {
			b.Errorf("%s is not %s", name, screen.scheme)
		}
		path := filepath.Join(b.ArtifactDir(), fmt.Sprintf("%s-%d-%s.png", name, screen.width, screen.scheme))
		if err := os.WriteFile(path, must(chromedp.Run(b.ctx, chromedp.FullScreenshot(100))), 0o600); err != nil {
			b.Fatal(err)
		}
	}
}
