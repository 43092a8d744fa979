# What a DriveSync gets where its own spec.pod and spec.network say nothing.
pod: {}
network: {}
