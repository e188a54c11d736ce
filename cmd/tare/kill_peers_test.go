//go:build peers && unix

package main

func init() { killRounds = 200 }
