package web

import (
	"encoding/json/v2"
	"os"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/espalier-nlp/espalier"
	"github.com/espalier-nlp/espalier/corpus"
	"github.com/espalier-nlp/espalier/draw"
	"github.com/espalier-nlp/espalier/internal/gallery"
)

func (b tab) treeShown(card string) string {
	return b.value[string](`document.querySelector("%s .picture").ariaLabel`, card)
}

func TestBrowserFromPastedTextToDownloadedModel(t *testing.T) {
	b := openTab(t, Config{Text: orchard})
	b.paste("#text", orchard)
	b.press("#start")
	b.sees("#stage", "Learned neural-1")
	b.sees("#preview text", "the")
	b.admire("learn")

	b.press("#try-model")
	b.sees("#parse-trees", "Tree")
	b.paste("#sentence", "The old gardener found a small key under the bridge.")
	b.sees("#parse-trees text", "bridge")
	b.sees("#spans text", "bridge")
	b.sees("#surprisal label", "bridge")
	b.admire("parse")
	best := b.treeShown("#parse-trees")
	b.press("[title$='tree.tex']")
	if text := string(must(os.ReadFile(b.downloaded("tree.tex")))); !strings.Contains(text, `\begin{forest}`) {
		t.Errorf("tree.tex holds %s", text)
	}

	b.visit("categories")
	b.sees("#category", "Likeliest rules")
	b.admire("categories")
	b.paste("#filter", "gardener")
	b.sees("#category-list label", "gardener")

	b.visit("grammar")
	b.sees("#grammar-lead", "neural-1 has")
	b.sees("#grammar-trees text", "bridge")
	b.admire("rules")

	b.visit("generate")
	b.until(`document.querySelectorAll("#samples li").length == 12`)
	b.admire("generate")
	sample := b.value[string](`document.querySelector("#samples bdi").textContent`)
	b.press("#samples button")
	b.until(`document.getElementById("sentence").value == %q`, sample)

	b.press("#download")
	downloaded := must(espalier.Load(b.downloaded("neural-1.esp")))
	parse := must(downloaded.Parse(corpus.Sentence{Tokens: strings.Fields("The old gardener found a small key under the bridge .")}))
	if parse.Tree.String() != best {
		t.Errorf("the page showed %s, and the downloaded model gives %s", best, parse.Tree)
	}
}

func TestBrowserLearnsFromADroppedFileUntilStopped(t *testing.T) {
	b := openTab(t, Config{})
	b.value[bool](`const dataTransfer = new DataTransfer();
		dataTransfer.items.add(new File([%q], "small.txt"));
		document.body.dispatchEvent(new DragEvent("drop", {dataTransfer, bubbles: true}))`, smallText)
	b.sees("#text-size", "characters")
	b.press("summary")
	b.paste("[name=steps]", "many")
	b.press("#start")
	b.sees("#learn-problem", "steps: give a whole number")
	b.paste("[name=steps]", "100000000")
	b.press("#start")
	b.sees("#preview text", "dog")
	b.press("#stop")
	b.sees("#stage", "Stopped; neural-1")

	b.reach("#method")
	b.do(chromedp.KeyEvent("ins"))
	b.sees("#settings", "restarts")
	b.press("#start")
	b.sees("#stage", "Learned inside-outside-2")
	b.sees("#curve text", "bits per token")
	b.admire("settings")
}

func TestBrowserShowsWhatEachKindOfModelHas(t *testing.T) {
	b := openTab(t, Config{})
	b.paste("#text", strings.Repeat(smallTreebank, 3))
	b.press("summary")
	learn := func(method string, tags bool) {
		b.visit("learn")
		b.value[bool](`var method = document.getElementById("method");
			method.value = %q, method.onchange(), document.querySelector("[name=tags]").checked = %t`, method, tags)
		b.press("#start")
		b.sees("#stage", "Learned "+method)
		b.press("#try-model")
	}
	learn("dmv", true)
	b.sees("#parse-trees text", "root")
	b.admire("arcs")
	b.press("[title$='tree.conllu']")
	if text := string(must(os.ReadFile(b.downloaded("tree.conllu")))); !strings.Contains(text, "1\tthe\t_\t_\tDT\t_\t2\t") {
		t.Errorf("tree.conllu holds %s", text)
	}

	learn("pcfg", true)
	b.visit("generate")
	b.sees("#samples bdi", "DT")
	b.press("#samples button")
	b.until(`document.getElementById("sentence").value.startsWith("DT/DT")`)
	b.sees("#parse-trees", "One tree")

	learn("dop", false)
	b.visit("categories")
	b.sees("#listing td", "(DT a)")
	b.admire("fragments")

	learn("frames", false)
	b.sees("#facts dd", "--method frames")
	b.visit("parse")
	b.sees("#parse-problem", "cannot parse")
}

func TestBrowserEditsAGrammar(t *testing.T) {
	b := openTab(t, Config{})
	b.visit("grammar")
	b.sees("#grammar-trees", "2 trees")
	b.admire("grammar")
	b.reach("#grammar-trees :checked")
	if b.do(chromedp.KeyEvent(kb.ArrowRight)); !strings.Contains(b.treeShown("#grammar-trees"), "(NP (NP (Det the) (N pear)) (PP") {
		t.Errorf("the second tree is %s", b.treeShown("#grammar-trees"))
	}
	b.visit("categories")
	b.sees("#pattern text", "Det")
	b.admire("pattern")
	b.visit("grammar")

	b.paste("#test-sentence", sum(4))
	b.sees("#grammar-trees", "No parse")
	b.paste("#rules", sums+"\nF -> 'open")
	b.sees("#grammar-problems", "Line 2")
	b.paste("#rules", sums+"\nF -> 'n'")
	b.sees("#grammar-trees", "5 trees")
	b.sees("#grammar-problems .mild", "F")
	b.admire("edited")
	b.paste("#rules", "E -> E '+' 'n' | 'n'")
	b.sees("#grammar-trees", "One tree")
	if got := b.treeShown("#grammar-trees"); got != "(E (E (E (E n) + n) + n) + n)" {
		t.Errorf("the tree is %s", got)
	}

	b.do(chromedp.Reload())
	b.until(`document.getElementById("rules").value.includes("'+' 'n'")`)
	b.reach("#syntax")
	b.do(chromedp.KeyEvent("g"))
	b.press("#export")
	if text := string(must(os.ReadFile(b.downloaded("my-grammar-1.gbnf")))); !strings.Contains(text, "root ::=") {
		t.Errorf("the export is %s", text)
	}
}

func TestBrowserKeepsWordsAsText(t *testing.T) {
	words := strings.Fields(`<script> <img/src=icon.svg> & " \ % ] =1+1 &amp;`)
	b := openTab(t, Config{})
	b.visit("grammar")
	b.paste("#rules", "<b> --> "+strings.Repeat("<i> ", len(words))+"\n<i> --> "+strings.Join(words, "\n<i> --> "))
	b.paste("#test-sentence", strings.Join(words, " "))
	for _, view := range [][]string{
		{"grammar", "#grammar-trees text"}, {"parse", "#parse-trees text", "#spans text", "#surprisal bdi"},
		{"categories", "#category .chip"}, {"generate", "#samples bdi"},
	} {
		if b.visit(view[0]); view[0] == "categories" {
			b.sees("#category h2", "<b>")
			b.press(".rule button")
		}
		for _, selector := range view[1:] {
			for _, word := range words {
				b.sees(selector, word)
			}
		}
	}
	if b.value[bool](`!!document.querySelector("main :is(script, img, i, b b)")`) {
		t.Error("a word became an element")
	}
}

// overlaps lists the labels that touch another, or the edge, in real fonts.
const overlaps = `import("./dom.js").then(({picture}) => {
	document.body.replaceChildren(picture(%s));
	const svg = document.querySelector("svg"), {width, height} = svg.viewBox.baseVal, faults = [];
	const labels = [...svg.querySelectorAll("text")].map(text => {
		// A line's box has room above and below that no letter fills.
		const box = text.getBBox(), left = box.x + 12, middle = box.y + box.height / 2 + 12;
		const reach = parseFloat(getComputedStyle(text).fontSize) / 2;
		return {text: text.textContent, left, right: left + box.width, top: middle - reach, bottom: middle + reach};
	});
	labels.forEach((a, i) => {
		if (a.left < 0 || a.top < 0 || a.right > width || a.bottom > height) faults.push(a.text + " and the edge");
		for (const b of labels.slice(i + 1)) {
			if (a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom) faults.push(a.text + " and " + b.text);
		}
	});
	return faults;
})`

func TestBrowserFindsNoLabelsOverlapping(t *testing.T) {
	b := openTab(t, Config{})
	faults := func(svg string) []string { return b.value[[]string](overlaps, must(json.Marshal(svg))) }
	for name, words := range gallery.Sentences {
		for kind, picture := range gallery.Of(words) {
			if found := faults(draw.SVG(0, picture)); len(found) > 0 {
				t.Errorf("in the %s of the %s sentence, these overlap: %q", kind, name, found)
			}
		}
	}
	crowded := strings.Replace(draw.SVG(0, gallery.Of(gallery.Markup)["tree"]), `font-size="14"`, `font-size="28"`, 1)
	if len(faults(crowded)) == 0 {
		t.Error("the check misses labels of twice the size")
	}
}
