# A merge patch for the Flux Kustomization that applies a Materialize.
spec:
  wait: true
  healthCheckExprs:
  - apiVersion: materialize.cloud/v1
    kind: Materialize
    inProgress: >-
      !has(status.conditions) ||
      has(status.observedGeneration) && status.observedGeneration != metadata.generation
    failed: >-
      has(status.phase) && status.phase == 'Failed' ||
      status.conditions.exists(c, c.type == 'Blocked' && c.status == 'True')
    current: >-
      has(status.observedGeneration) && has(status.phase) && status.phase == 'Applied' &&
      ['Synced', 'Uptodate', 'Serving'].all(name, status.conditions.exists(c, c.type == name && c.status == 'True')) &&
      (!has(spec.setup) || spec.setup == null ||
       spec.setup.all(script, has(status.completedSetup) && script.name in status.completedSetup))
