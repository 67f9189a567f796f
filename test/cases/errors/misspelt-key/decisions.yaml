decisions:
  price:
    expresion: 1
