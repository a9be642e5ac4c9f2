import { DatePicker, Form, InputNumber, Radio, Select, Slider } from 'antd';
import dayjs from 'dayjs';
import { useState } from 'react';
import { createRoot } from 'react-dom/client';
import { countries, deliveries, findOwners, first, setter, tags } from './order.js';

const options = (names) => names.map((value) => ({ value, label: value }));

function Order() {
  const [owners, setOwners] = useState([]);
  const search = (text) => findOwners(text).then(setOwners);
  return (
    <Form initialValues={{ ...first, due: dayjs(first.due) }} style={{ maxWidth: 600 }}>
      <Form.Item label="Due date" name="due"><DatePicker format="DD.MM.YYYY" onChange={(day) => setter('due')(day?.format('YYYY-MM-DD'))} /></Form.Item>
      <Form.Item label="Quantity" name="quantity"><InputNumber min={0} max={99} onChange={setter('quantity')} /></Form.Item>
      <Form.Item label="Country" name="country"><Select options={options(countries)} onChange={setter('country')} /></Form.Item>
      <Form.Item label="Owner" name="owner"><Select showSearch filterOption={false} onSearch={search} options={options(owners)} onChange={setter('owner')} /></Form.Item>
      <Form.Item label="Tags" name="tags"><Select mode="multiple" options={options(tags)} onChange={setter('tags')} /></Form.Item>
      <Form.Item label="Delivery" name="delivery"><Radio.Group options={deliveries} onChange={(event) => setter('delivery')(event.target.value)} /></Form.Item>
      <Form.Item label="Discount" name="discount"><Slider step={5} onChange={setter('discount')} /></Form.Item>
    </Form>
  );
}

createRoot(document.querySelector('main')).render(<Order />);
