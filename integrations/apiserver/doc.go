// Package apiserver tests the engine against a real kube-apiserver and etcd, which it starts on
// loopback. It checks each fact about the server that the engine relies on, and runs a batch of the
// reconcilers that internal/evaluation/execcheck generates. It also shows the harm of each default
// case, by running the controllers under harm/ that draw it, and their mended twins.
//
// KUBEBUILDER_ASSETS names the directory that holds both programs. Go's test cache cannot see them, so
// run the tests with
//
//	KUBEBUILDER_ASSETS=$PWD/bin/kubernetes-1.34/bin go test -C integrations/apiserver -count=1 ./...
//
// The flags -programs, -seed, -first and -wide choose the batch, and -v prints its figures.
package apiserver
