# Not the maker's CRD: only the fields of the ACK EKS controller's kind that the function uses.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: podidentityassociations.eks.services.k8s.aws
spec:
  group: eks.services.k8s.aws
  scope: Namespaced
  names: {kind: PodIdentityAssociation, plural: podidentityassociations}
  versions:
    - name: v1alpha1
      served: true
      storage: true
      subresources: {status: {}}
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec:
              type: object
              required: [namespace, serviceAccount]
              properties:
                clusterName: {type: string}
                namespace: {type: string}
                roleARN: {type: string}
                serviceAccount: {type: string}
            status:
              type: object
              x-kubernetes-preserve-unknown-fields: true
