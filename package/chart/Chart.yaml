apiVersion: v2
name: function-materialize
description: Runs Materialize on Crossplane 2.4 or later, from its operator's manifests and values.
type: application
# make publish sets the version.
version: 0.0.0
# The first with ValidatingAdmissionPolicy.
kubeVersion: ">=1.30.0-0"
annotations:
  artifacthub.io/license: Apache-2.0
