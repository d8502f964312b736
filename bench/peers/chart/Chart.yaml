apiVersion: v2
name: website
description: The children of a WebSite with an image and replicas, to time helm template beside render
version: 0.1.0
