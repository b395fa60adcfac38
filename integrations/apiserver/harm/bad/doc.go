// Package bad has a controller for each default case, which draws that finding and does its harm. Each rule has
// a file, and its diff with the one in package good is the mends.
//
// An object that a controller reads or makes has the name of the primary.
package bad
