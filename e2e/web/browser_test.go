//go:build e2e

package web_test

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
)

// browser is one tab of a new Chromium.
type browser struct {
	t   testing.TB
	ctx context.Context
}

func newBrowser(t testing.TB) browser {
	program, err := exec.LookPath("chromium")
	if err != nil {
		t.Fatalf("run the tests with scripts/e2e, which sees to Chromium: %v", err)
	}
	home := t.TempDir()
	options := append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(program), chromedp.WindowSize(1280, 900), chromedp.DisableGPU,
		chromedp.NoInheritEnv, chromedp.Env("HOME="+home, "PATH="+filepath.Dir(program)+":/usr/bin:/bin"),
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"),
		chromedp.Flag("no-sandbox", os.Geteuid() == 0), // without which it refuses to run as root
	)
	ctx, free := chromedp.NewExecAllocator(context.Background(), options...)
	t.Cleanup(free)
	ctx, closeTab := chromedp.NewContext(ctx)
	t.Cleanup(closeTab)

	// A script's error, and whatever the content security policy had to stop, fail the test.
	listening, hangUp := context.WithCancel(ctx)
	if err := chromedp.Do(ctx); err != nil {
		t.Fatal(err)
	}
	messages, heard := chromedp.Console(listening), make(chan struct{})
	go func() {
		defer close(heard)
		for m, err := range messages {
			if err != nil {
				return
			} else if m.Source != "network" && (m.Type == chromedp.ConsoleException || m.Type == chromedp.ConsoleError) {
				t.Errorf("the browser's console: %s", m.Text)
			}
		}
	}()
	t.Cleanup(func() { hangUp(); <-heard })
	return browser{t, ctx}
}

func (b browser) do(actions ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	ctx, cancel := context.WithTimeout(b.ctx, 40*time.Second)
	defer cancel()
	if err := chromedp.Do(ctx, actions...); err != nil {
		b.t.Fatalf("%v, with the page:\n%s", err, eval[string](b, "document.body.innerText"))
	}
}

func eval[T any](b browser, expression string) T {
	b.t.Helper()
	return must(chromedp.Run(b.ctx, chromedp.Evaluate[T](expression)))(b.t)
}

func (b browser) await(condition string) {
	b.t.Helper()
	b.do(chromedp.Poll[chromedp.Void]("Boolean("+condition+")", chromedp.WithPollingInterval(10*time.Millisecond)))
}

// sees waits until an element that matches the selector has those words.
func (b browser) sees(selector, words string) {
	b.t.Helper()
	b.await(fmt.Sprintf("[...document.querySelectorAll(%q)].some(e => e.textContent.includes(%q))", selector, words))
}

func (b browser) click(selector string) {
	b.t.Helper()
	b.do(chromedp.Click(chromedp.CSS(selector)))
}

func (b browser) press(keys string) {
	b.t.Helper()
	b.do(chromedp.KeyEvent(keys))
}

// inert fails unless the scripted agent's words are in the element, and only as text.
func (b browser) inert(selector string) {
	b.t.Helper()
	b.sees(selector, "<script>window.owned=1</script>")
	if harm := eval[string](b, `[
		window.owned && "a script has run",
		document.querySelector("#top :is(script, img, [onerror], [href^='javascript' i])")?.outerHTML,
		document.documentElement.outerHTML.match(/.{0,80}[\x1b\x07]/)?.[0],
	].filter(Boolean).join("; ")`); harm != "" {
		b.t.Errorf("with %s: %s", selector, harm)
	}
}
