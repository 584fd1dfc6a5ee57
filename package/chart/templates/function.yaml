{{- $_ := required "Set function.package to the address of the Function package. make publish pushes one." .Values.function.package -}}
apiVersion: pkg.crossplane.io/v1
kind: Function
metadata:
  name: function-materialize
spec:
  {{- toYaml .Values.function | nindent 2 }}
