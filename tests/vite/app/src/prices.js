export function totalOf(items, coupon) {
  const sum = items.reduce((total, item) => total + item.price, 0);
  return (sum - coupon.amount).toFixed(2);
}
