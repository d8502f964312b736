# A stock image that starts as root, with its settings in a Secret and its files on a volume.
apiVersion: example.com/v1
kind: WebSite
metadata:
  name: wordpress
spec:
  image: wordpress:6-apache
  envFrom:
    - prefix: WORDPRESS_DB_ # the Secret has the keys HOST, NAME, USER and PASSWORD
      secretRef: { name: wordpress-db }
  mounts:
    - path: /var/www/html
      persistentVolumeClaim: wordpress # ReadWriteMany, since two pods run during a rollout
  expose:
    hosts: [blog.example.org]
    tls:
      secretName: blog-certificate
