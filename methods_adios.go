package espalier

var adiosMethods = []Method{}

var adiosSettings = []Setting{}
