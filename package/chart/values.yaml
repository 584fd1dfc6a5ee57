# Every key but function goes to the function as its settings, so the values file
# of Materialize's operator works as it is. The function holds their defaults:
# see docs/reference/settings.md.

# The spec of Crossplane's Function, so packagePullSecrets and runtimeConfigRef go here too.
function:
  # The package's address. A published chart has its own package here.
  package: ""

# With create and a name, the chart makes clusterd's StorageClass from these.
storage:
  storageClass:
    parameters:
      storage: lvm
      fsType: ext4
      volgroup: instance-store-vg
    reclaimPolicy: Delete
    volumeBindingMode: WaitForFirstConsumer
