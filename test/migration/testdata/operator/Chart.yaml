apiVersion: v2
name: materialize-operator
description: A stand-in for the operator's chart, whose pod does nothing.
version: 0.1.0
