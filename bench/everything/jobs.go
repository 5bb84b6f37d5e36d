//go:build unix

package main

import (
	"slices"
	"strings"

	"github.com/espalier-nlp/espalier"
)

// route is a way to reach the product.
type route string

const (
	commandLine route = "cli"
	library     route = "library"
	web         route = "web"
)

// job is one row of the table.
type job struct {
	name string
	// command is the call of espalier, in which these stand for arguments:
	//
	//	{text} {trees} {heads}  sentences of the treebank, as many as the size
	//	{new} {new-trees} …     a tenth as many others
	//	{rules}                 head rules that fit any trees
	//	{size} {tenth}          those two numbers
	//	{word}                  the head of the commonest frame
	//	{out} {spare}           the job's output, where that is not standard output; a file to ignore
	//	{:JOB}                  the output of another job at this size
	//	{^JOB}                  that at the largest size that it finishes
	command string
	// The other routes, if it has them.
	library func(call) error
	web     func(*client, call) error
}

// call is a job at one size.
type call struct {
	method string // that the job's name begins with
	effort string
	values []string // of the command's placeholders
}

func (j job) offers(r route) bool {
	return r == commandLine || r == library && j.library != nil || r == web && j.web != nil
}

func findJob(name string) job {
	jobs := allJobs()
	return jobs[slices.IndexFunc(jobs, func(j job) bool { return j.name == name })]
}

func allJobs() (jobs []job) {
	for _, kind := range []espalier.Kind{espalier.Unsupervised, espalier.Supervised, espalier.Written} {
		for _, method := range espalier.Methods(kind) {
			jobs = append(jobs, jobsOf(method)...)
		}
	}
	return append(jobs, otherJobs...)
}

// jobsOf gives the largest model to the jobs that take sentences, so that their
// growth is that of the input alone, and their least time that of loading.
func jobsOf(method espalier.Method) (jobs []job) {
	source, input := method.Name+" "+string(method.Kind), "{new}"
	switch method.Kind {
	case espalier.Unsupervised:
		jobs = []job{{source, "induce {text} -o {out} --method " + method.Name, learnBy(espalier.Induce), (*client).learn}}
	case espalier.Supervised:
		treebank := "{trees}"
		if method.Takes(espalier.HeadRules) { // which may not fit the trees
			treebank = "{heads}"
		}
		jobs = []job{{source, "train " + treebank + " -o {out} --method " + method.Name, learnBy(espalier.Train), (*client).learn}}
	case espalier.Written: // it would reject new text at the first unknown word
		source, input = "pcfg export", "{:grammar generate}"
	}
	fill := strings.NewReplacer("MODEL", source, "INPUT", input)
	for _, use := range []struct {
		espalier.Capability
		arguments string
		library   func(call) error
		web       func(*client, call) error
	}{
		{espalier.Parsing, "{^MODEL} INPUT", withModel(parse), (*client).parse},
		{espalier.Scoring, "{^MODEL} INPUT", withModel(score), (*client).score},
		{espalier.Generating, "{^MODEL} -n {tenth}", withModel(generate), (*client).generate},
		{espalier.Describing, "{:MODEL}", withModel(show), (*client).show},
		{espalier.Exporting, "{:MODEL}", withModel(export), (*client).export},
	} {
		if method.Has(use.Capability) {
			jobs = append(jobs, job{method.Name + " " + use.Command, use.Command + " " + fill.Replace(use.arguments), use.library, use.web})
		}
	}
	return jobs
}

var otherJobs = []job{
	{name: "pcfg parse --nbest", command: "parse {^pcfg train} {new} --nbest 10"},
	{name: "pcfg parse --count", command: "parse {^pcfg train} {new} --count"},
	{name: "frames train --heads", command: "train {new-trees} --method frames --heads {rules} -o {out}"},
	{name: "pcfg parse --rerank", command: "parse {^pcfg train} {new} --rerank {^frames train --heads}"},
	{name: "pcfg score --per-word", command: "score {^pcfg train} {new} --per-word"},
	{name: "pcfg generate, ten times as many", command: "generate {^pcfg train} -n {size}"},
	{name: "pcfg generate --all", command: "generate {^pcfg train} --all -n {size}"},
	{name: "pcfg export --cnf", command: "export {:pcfg train} --cnf"},
	{name: "neural generate, ten times as many", command: "generate {^neural induce} -n {size}"},
	{name: "neural score --per-word", command: "score {^neural induce} {new} --per-word"},
	{name: "neural score --mix", command: "score {^neural induce} {new} --mix {^ngram induce}"},
	{name: "abl induce --extend", command: "induce {new} --extend {:abl induce} -o {out}"},
	{name: "induce --trace", command: "induce {new} --method inside-outside --iterations 3 --trace {out} -o {spare}"},
	{name: "right parse, to evaluate", command: "parse {:right induce} {text}"},
	{name: "convert trees", command: "convert {trees} --to conllu", library: convert},
	{name: "convert heads", command: "convert {heads} --to conllu", library: convert},
	{name: "convert prose", command: "convert {text} --from prose --to tokens"},
	{name: "eval", command: "eval {trees} {:right parse, to evaluate}", library: evaluateSpans},
	{name: "eval evalb", command: "eval {trees} {:right parse, to evaluate} --protocol evalb", library: evaluateLabels},
	{name: "eval attachment", command: "eval {heads} {heads} --protocol attachment", library: evaluateHeads},
	{name: "eval classes", command: "eval {heads} {heads} --protocol classes", library: evaluateClasses},
	{name: "eval generator", command: "eval {new} {^pcfg train} --train {text}"},
	{name: "compare", command: "compare {trees} --methods classes,yuret", library: compare},
	{name: "rate sheet", command: "rate sheet {^pcfg train} {text} -n 5 --key {spare}"},
	{name: "draw trees", command: "draw {trees} --to svg", library: drawTrees},
	{name: "draw arcs", command: "draw {heads} --to latex"},
	{name: "draw --gold", command: "draw {:right parse, to evaluate} --gold {trees}"},
	{name: "draw spans", command: "draw spans {^neural induce} {new}"},
	{name: "draw pattern", command: "draw pattern {:pcfg train}"},
	{name: "draw growth", command: "draw growth {:pcfg train}"},
	{name: "draw curve", command: "draw curve {:induce --trace}"},
	{name: "frames list", command: "frames list {heads}"},
	{name: "frames predict", command: "frames predict {:frames train} {word}"},
	{name: "frames similar", command: "frames similar {:frames train} {word}"},
	{name: "frames compare", command: "frames compare {heads} {new-heads}"},
	{name: "spectra", command: "spectra {^adios induce}"},
	{name: "merge", command: "merge {:neural induce} {^neural induce} -o {out}", library: merge},
	{name: "slurm", command: "slurm --shards 2 --dry-run --dir {spare} -- induce {text} -o {out}"},
	{name: "demo", command: "demo"},
	{name: "methods", command: "methods"},
	{name: "man", command: "man"},
	{name: "completion", command: "completion bash"},
}
