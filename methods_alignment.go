package espalier

var alignmentMethods = []Method{}

var alignmentSettings = []Setting{}
