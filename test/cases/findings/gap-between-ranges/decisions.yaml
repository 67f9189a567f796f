decisions:
  price:
    table: |
      row    | zone     | weight  || euros
      light  | "home"   | < 10    || 4
      heavy  | "home"   | >= 12.5 || 9
      abroad | "abroad" | -       || 19
