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
    # Imports point one way: cli, experiment, the root package, learn, chart, grammar, tree.
    depguard:
      rules:
        tree:
          list-mode: lax
          files: ["**/tree/**", "**/internal/simd/**", "**/internal/suffix/**", "**/internal/lists/**", "!$test"]
          deny: &the-rest
            - pkg: github.com/espalier-nlp/espalier
              desc: imports point one way, from cli down to tree
        plain-data:
          list-mode: lax
          files: ["**/corpus/**", "**/draw/**", "**/eval/**", "**/heads/**", "**/lexicon/**", "!$test"]
          allow:
            - github.com/espalier-nlp/espalier/corpus
            - github.com/espalier-nlp/espalier/heads
            - github.com/espalier-nlp/espalier/internal/lists
            - github.com/espalier-nlp/espalier/internal/simd
            - github.com/espalier-nlp/espalier/lexicon
            - github.com/espalier-nlp/espalier/tree
          deny: *the-rest
        grammar:
          list-mode: lax
          files: ["**/grammar/**", "!$test"]
          allow:
            - github.com/espalier-nlp/espalier/corpus
            - github.com/espalier-nlp/espalier/internal/lists
            - github.com/espalier-nlp/espalier/tree
          deny: *the-rest
        chart:
          list-mode: lax
          files: ["**/chart/**", "!$test"]
          allow:
            - github.com/espalier-nlp/espalier/chart
            - github.com/espalier-nlp/espalier/grammar
            - github.com/espalier-nlp/espalier/internal/lists
            - github.com/espalier-nlp/espalier/internal/simd
            - github.com/espalier-nlp/espalier/model
            - github.com/espalier-nlp/espalier/tree
          deny: *the-rest
        model:
          list-mode: lax
          files: ["**/model/**", "!$test"]
          allow:
            - github.com/espalier-nlp/espalier/chart/span
            - github.com/espalier-nlp/espalier/grammar
            - github.com/espalier-nlp/espalier/tree
          deny: *the-rest
        learn:
          list-mode: lax
          files: ["**/learn/**", "**/ensemble/**", "**/internal/describe/**", "**/internal/fit/**", "**/internal/forecast/**", "!$test"]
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
        modelfile:
          list-mode: lax
          files: ["**/internal/modelfile/**", "!$test"]
          allow:
            - github.com/espalier-nlp/espalier/corpus
            - github.com/espalier-nlp/espalier/internal/atomicfile
            - github.com/espalier-nlp/espalier/model
          deny: *the-rest
        experiment:
          list-mode: lax
          files: ["!**/cmd/**", "!**/internal/cli/**", "!**/internal/web/**", "!**/bench/**", "!**/experiment/**"]
          deny:
            - pkg: github.com/espalier-nlp/espalier/experiment
              desc: experiment lies above the root package
        web:
          list-mode: lax
          files: ["!**/internal/cli/**", "!**/internal/web/**", "!**/bench/**"]
          deny:
            - pkg: github.com/espalier-nlp/espalier/internal/web
              desc: only the command line starts a server
            - pkg: github.com/espalier-nlp/espalier/internal/figure
              desc: figure lies above the root package
        library:
          list-mode: lax
          files: ["!**/cmd/**", "!**/internal/cli/**", "!**/bench/**"]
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
