// Package good has the controllers of package bad, mended.
package good
