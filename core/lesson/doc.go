// Package lesson runs the experiments of the teaching demos, and answers the requests of the page that shows them.
// docs/reference/lessons.md describes the lessons and their files.
// Its names may change from one release to the next.
package lesson
