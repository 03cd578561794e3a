# Stands in for KEDA's definition of a ScaledObject, with only the fields that the manifests use.
# It is for the check alone: never apply it to a cluster.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: scaledobjects.keda.sh
spec:
  group: keda.sh
  scope: Namespaced
  names: { kind: ScaledObject, singular: scaledobject, plural: scaledobjects }
  versions:
    - name: v1alpha1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          required: [spec]
          properties:
            spec:
              type: object
              required: [scaleTargetRef, triggers]
              properties:
                scaleTargetRef:
                  type: object
                  required: [name]
                  properties:
                    name: { type: string }
                minReplicaCount: { type: integer, format: int32 }
                maxReplicaCount: { type: integer, format: int32 }
                triggers:
                  type: array
                  items:
                    type: object
                    required: [type, metadata]
                    properties:
                      type: { type: string }
                      metadata:
                        type: object
                        additionalProperties: { type: string }
