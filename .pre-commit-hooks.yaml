- id: reconcilelint
  name: reconcilelint
  description: Find bugs in the status, retries, finalizers, watches and cache use of Kubernetes controllers.
  language: golang
  entry: reconcilelint
  # An edit to a helper can cause a finding in any package that imports it, so lint the whole module.
  pass_filenames: false
  files: '\.go$|(^|/)(go\.mod|\.reconcilelint\.ya?ml)$'
