package grammar

// RuleError reports a problem with a rule, at its file and line, as a *corpus.Error.
func (g *Grammar) RuleError(rule int32, cure, problem string, values ...any) error {
	return g.fault(g.Rules[rule].Line, cure, problem, values...)
}
