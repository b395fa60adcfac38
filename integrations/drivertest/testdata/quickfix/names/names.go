// Package names has the types of conditions.
package names

const Stocked = "Stocked"
