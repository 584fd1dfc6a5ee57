apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ .Release.Name }}-materialize-operator
spec:
  selector:
    matchLabels: &labels {app.kubernetes.io/name: materialize-operator, app.kubernetes.io/instance: "{{ .Release.Name }}"}
  template:
    metadata:
      labels: *labels
    spec:
      containers:
      - name: orchestratord
        image: materialize/orchestratord:v26.43.0
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata:
  name: {{ .Values.storage.storageClass.name }}
provisioner: {{ .Values.storage.storageClass.provisioner }}
parameters: {storage: lvm, fsType: ext4, volgroup: instance-store-vg}
volumeBindingMode: WaitForFirstConsumer
