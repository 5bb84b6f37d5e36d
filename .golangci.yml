version: "2"

run:
  timeout: 10m

linters:
  default: standard
  enable:
    - copyloopvar
    - depguard
    - errorlint
    - forbidigo
    - intrange
    - misspell
    - nilerr
    - nolintlint
    - unconvert
    - usetesting
    - wastedassign
  settings:
    errcheck:
      exclude-functions:
        # A bufio.Writer keeps its first error for Flush, which is checked.
        - (*bufio.Writer).Write
        - (*bufio.Writer).WriteByte
        - (*bufio.Writer).WriteRune
        - (*bufio.Writer).WriteString
    forbidigo:
      forbid:
        - pattern: ^(fmt\.Print.*|print|println|log\..*|os\.(Exit|Args|Stdout|Stderr))$
          msg: only internal/cli prints, exits or reads flags
    # Imports point one way. Each rule names some packages, and what they may import
    # of this module. A package that no rule names may import none of it.
    depguard:
      rules:
        leaves:
          list-mode: lax
          files:
            - "!$test"
            - "!${base-path}/corpus/**"
            - "!${base-path}/draw/**"
            - "!${base-path}/eval/**"
            - "!${base-path}/heads/**"
            - "!${base-path}/lexicon/**"
            - "!${base-path}/internal/gallery/**"
            - "!${base-path}/grammar/**"
            - "!${base-path}/model/**"
            - "!${base-path}/chart/**"
            - "!${base-path}/internal/modelfile/**"
            - "!${base-path}/ensemble/**"
            - "!${base-path}/internal/describe/**"
            - "!${base-path}/internal/fit/**"
            - "!${base-path}/internal/forecast/**"
            - "!${base-path}/learn/**"
            - "!${base-path}/*.go"
            - "!${base-path}/experiment/**"
            - "!${base-path}/internal/figure/**"
            - "!${base-path}/internal/record/**"
            - "!${base-path}/internal/web/**"
            - "!${base-path}/internal/cli/**"
            - "!${base-path}/cmd/**"
            - "!${base-path}/bench/**"
          deny: &the-rest
            - pkg: github.com/espalier-nlp/espalier
              desc: imports point one way; see docs/design.md
        plain-data:
          list-mode: lax
          files: ["${base-path}/corpus/**", "${base-path}/draw/**", "${base-path}/eval/**", "${base-path}/heads/**", "${base-path}/lexicon/**", "${base-path}/internal/gallery/**", "!$test"]
          allow:
            - github.com/espalier-nlp/espalier/corpus
            - github.com/espalier-nlp/espalier/draw
            - github.com/espalier-nlp/espalier/heads
            - github.com/espalier-nlp/espalier/internal/lists
            - github.com/espalier-nlp/espalier/internal/simd
            - github.com/espalier-nlp/espalier/lexicon
            - github.com/espalier-nlp/espalier/tree
          deny: *the-rest
        grammar:
          list-mode: lax
          files: ["${base-path}/grammar/**", "!$test"]
          allow:
            - github.com/espalier-nlp/espalier/corpus
            - github.com/espalier-nlp/espalier/internal/lists
            - github.com/espalier-nlp/espalier/tree
          deny: *the-rest
        model:
          list-mode: lax
          files: ["${base-path}/model/**", "!$test"]
          allow:
            - github.com/espalier-nlp/espalier/chart/span
            - github.com/espalier-nlp/espalier/grammar
            - github.com/espalier-nlp/espalier/tree
          deny: *the-rest
        chart:
          list-mode: lax
          files: ["${base-path}/chart/**", "!$test"]
          allow:
            - github.com/espalier-nlp/espalier/chart
            - github.com/espalier-nlp/espalier/grammar
            - github.com/espalier-nlp/espalier/internal/lists
            - github.com/espalier-nlp/espalier/internal/simd
            - github.com/espalier-nlp/espalier/model
            - github.com/espalier-nlp/espalier/tree
          deny: *the-rest
        modelfile:
          list-mode: lax
          files: ["${base-path}/internal/modelfile/**", "!$test"]
          allow:
            - github.com/espalier-nlp/espalier/corpus
            - github.com/espalier-nlp/espalier/internal/atomicfile
            - github.com/espalier-nlp/espalier/model
          deny: *the-rest
        learning-tools:
          list-mode: lax
          files: ["${base-path}/ensemble/**", "${base-path}/internal/describe/**", "${base-path}/internal/fit/**", "${base-path}/internal/forecast/**", "!$test"]
          allow:
            - github.com/espalier-nlp/espalier/chart/span
            - github.com/espalier-nlp/espalier/grammar
            - github.com/espalier-nlp/espalier/internal/forecast
            - github.com/espalier-nlp/espalier/internal/lists
            - github.com/espalier-nlp/espalier/internal/simd
            - github.com/espalier-nlp/espalier/lexicon
            - github.com/espalier-nlp/espalier/model
            - github.com/espalier-nlp/espalier/tree
          deny: *the-rest
        learn:
          list-mode: lax
          files: ["${base-path}/learn/**", "!$test"]
          allow:
            - github.com/espalier-nlp/espalier/chart
            - github.com/espalier-nlp/espalier/corpus
            - github.com/espalier-nlp/espalier/ensemble
            - github.com/espalier-nlp/espalier/grammar
            - github.com/espalier-nlp/espalier/heads
            - github.com/espalier-nlp/espalier/internal/describe
            - github.com/espalier-nlp/espalier/internal/fit
            - github.com/espalier-nlp/espalier/internal/forecast
            - github.com/espalier-nlp/espalier/internal/lists
            - github.com/espalier-nlp/espalier/internal/simd
            - github.com/espalier-nlp/espalier/internal/suffix
            - github.com/espalier-nlp/espalier/learn
            - github.com/espalier-nlp/espalier/lexicon
            - github.com/espalier-nlp/espalier/model
            - github.com/espalier-nlp/espalier/tree
          deny: *the-rest
        root:
          list-mode: lax
          files: ["${base-path}/*.go", "!$test"]
          allow:
            - github.com/espalier-nlp/espalier/chart
            - github.com/espalier-nlp/espalier/corpus
            - github.com/espalier-nlp/espalier/ensemble
            - github.com/espalier-nlp/espalier/grammar
            - github.com/espalier-nlp/espalier/internal/describe
            - github.com/espalier-nlp/espalier/internal/fit
            - github.com/espalier-nlp/espalier/internal/lists
            - github.com/espalier-nlp/espalier/internal/modelfile
            - github.com/espalier-nlp/espalier/learn
            - github.com/espalier-nlp/espalier/lexicon
            - github.com/espalier-nlp/espalier/model
            - github.com/espalier-nlp/espalier/tree
          deny: *the-rest
        above-root:
          list-mode: lax
          files: ["${base-path}/experiment/**", "${base-path}/internal/figure/**", "${base-path}/internal/record/**", "!$test"]
          allow:
            - github.com/espalier-nlp/espalier$
            - github.com/espalier-nlp/espalier/chart/span
            - github.com/espalier-nlp/espalier/corpus
            - github.com/espalier-nlp/espalier/draw
            - github.com/espalier-nlp/espalier/eval
            - github.com/espalier-nlp/espalier/grammar
            - github.com/espalier-nlp/espalier/heads
            - github.com/espalier-nlp/espalier/internal/fit
            - github.com/espalier-nlp/espalier/internal/lists
            - github.com/espalier-nlp/espalier/model
            - github.com/espalier-nlp/espalier/tree
          deny: *the-rest
        web:
          list-mode: lax
          files: ["${base-path}/internal/web/**", "!$test"]
          allow:
            - github.com/espalier-nlp/espalier$
            - github.com/espalier-nlp/espalier/chart/span
            - github.com/espalier-nlp/espalier/corpus
            - github.com/espalier-nlp/espalier/draw
            - github.com/espalier-nlp/espalier/grammar
            - github.com/espalier-nlp/espalier/internal/figure
            - github.com/espalier-nlp/espalier/internal/fit
            - github.com/espalier-nlp/espalier/internal/lists
            - github.com/espalier-nlp/espalier/internal/record
            - github.com/espalier-nlp/espalier/model
            - github.com/espalier-nlp/espalier/tree
          deny: *the-rest
        library:
          list-mode: lax
          files: ["!${base-path}/internal/cli/**", "!${base-path}/cmd/**", "!${base-path}/bench/**"]
          deny:
            - pkg: github.com/espalier-nlp/espalier/internal/cli
              desc: the library does not depend on the command line
            - pkg: github.com/spf13
              desc: only internal/cli reads flags
  exclusions:
    presets: [std-error-handling]
    rules:
      - linters: [forbidigo]
        path: ^(cmd|bench|internal/cli|internal/simd/gen)/|_test\.go$

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
