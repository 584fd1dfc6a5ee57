operator:
  args: {installV1CRD: true}
  cloudProvider:
    type: gcp
    region: europe-west1
    providers:
      gcp:
        nodeUpgradeRolloutTrigger: {enabled: true}
networkPolicies:
  enabled: true
  ingress: {enabled: true, cidrs: [10.0.0.0/8]}
storage:
  storageClass: {create: true, name: scratch, provisioner: local.csi.example.com}
