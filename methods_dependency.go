package espalier

var dependencyMethods = []Method{}

var dependencySettings = []Setting{}
