# yaml-language-server: $schema=../../schema/decisions.schema.json
description: Who may call which part of an API.

decisions:
  in office: cidr contains(office_network, ip)
  is admin: list contains(user.roles, "admin")
  names the caller: split(path, "/")[3] = user.id

  allow:
    hit: FIRST
    table: |
      row        | is admin | in office | method | path                                | names the caller || allow
      climbs-out | -        | -         | -      | contains(?, "/..")                  | -                || false
      admin      | true     | true      | -      | starts with(?, "/admin/")           | -                || true
      own-orders | -        | -         | "GET"  | matches(?, "^/users/[^/]+/orders$") | true             || true
      the-rest   | -        | -         | -      | -                                   | -                || false

examples:
  an admin at the last address of the office:
    decision: allow
    given:
      user: &admin { id: 0b0e4c1a-5d5e-4f0a-9c3b-7a1d2e3f4a5b, roles: [viewer, admin] }
      method: DELETE
      path: /admin/users/7
      ip: 10.23.255.255
    expect: true
  an admin one address further on:
    decision: allow
    given: { user: *admin, method: DELETE, path: /admin/users/7, ip: 10.24.0.0 }
    expect: false
  a path that climbs out of the admin pages:
    decision: allow
    given: { user: *admin, method: GET, path: /admin/../billing, ip: 10.20.0.1 }
    expect: false
  a viewer reads their own orders from anywhere:
    decision: allow
    given:
      user: &viewer { id: 9f8e7d6c-1111-4222-8333-444455556666, roles: [viewer] }
      method: GET
      path: /users/9f8e7d6c-1111-4222-8333-444455556666/orders
      ip: 203.0.113.9
    expect: true
  but nobody else's:
    decision: allow
    given: { user: *viewer, method: GET, path: /users/0b0e4c1a-5d5e-4f0a-9c3b-7a1d2e3f4a5b/orders, ip: 10.20.0.1 }
    expect: false

invariants:
  only an admin in the office changes anything: method = "GET" or not(allow) or (is admin and in office)
