decisions:
	price: 1
