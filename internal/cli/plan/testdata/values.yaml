# Some fields of the spec count only on AWS.
operator:
  cloudProvider:
    type: aws
    region: eu-west-1
    providers:
      aws:
        enabled: true
        accountID: "123456789012"
