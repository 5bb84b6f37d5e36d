package espalier

var dopMethods = []Method{}

var dopSettings = []Setting{}
