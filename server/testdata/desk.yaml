segno: 1
process: desk
description: Calls back whoever opens it, and is closed by its address.
namespaces: {s: "urn:shop"}
imports: [shop.wsdl]
services: {client: s:desk}
partners:
  client: {portType: s:caller}
do:
  - {receive: open, createInstance: true, into: opened}
  - {receive: close, into: closed}
  - {reply: close, with: {user: "${opened.user}", item: "${closed.item}"}}
