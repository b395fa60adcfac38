// Package fixtest holds only tests. They run the command on the fixtures and on the variants in testdata,
// and check what every rule's fixes promise.
package fixtest
