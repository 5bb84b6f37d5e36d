package espalier

var classesMethods = []Method{}

var classesSettings = []Setting{}
