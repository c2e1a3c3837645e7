// Package disk has only tests, which need Linux.
package disk
