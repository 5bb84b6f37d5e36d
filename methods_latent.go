package espalier

var latentMethods = []Method{}

var latentSettings = []Setting{}
