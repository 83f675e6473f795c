# Each role's --metrics address, and the dashboard's --web address. Prometheus reads changes as they are saved.
- targets: [referee-1:9420, referee-2:9420]
  labels: {role: referee}
- targets: [worker-1:9420, worker-2:9420]
  labels: {role: worker}
- targets: [scheduler:9420]
  labels: {role: scheduler}
- targets: [house:9420]
  labels: {role: house}
- targets: [host:9420]
  labels: {role: host}
- targets: [dashboard:8420]
  labels: {role: dashboard}
