package espalier

var framesMethods = []Method{}

var framesSettings = []Setting{}
