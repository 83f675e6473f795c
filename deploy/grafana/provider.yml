apiVersion: 1
providers:
  - {name: Showring, type: file, options: {path: /etc/showring/dashboards}}
