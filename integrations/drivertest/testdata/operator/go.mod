module example.com/operator

go 1.26.0

require (
	k8s.io/apimachinery v0.37.0
	sigs.k8s.io/controller-runtime v0.25.3
)

replace (
	k8s.io/apimachinery => ../stubs/apimachinery
	sigs.k8s.io/controller-runtime => ../stubs/controller-runtime
)
