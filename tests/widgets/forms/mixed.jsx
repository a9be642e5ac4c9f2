// React Aria Components, react-select and flatpickr on one page.
import { parseDate } from '@internationalized/date';
import flatpickr from 'flatpickr';
import 'flatpickr/dist/flatpickr.css';
import {
  Button, DateField, DateInput, DateSegment, Input, Label, ListBox, ListBoxItem, NumberField, Popover, Radio, RadioGroup,
  Select, SelectValue, Slider, SliderThumb, SliderTrack,
} from 'react-aria-components';
import { createRoot } from 'react-dom/client';
import ReactSelect from 'react-select';
import AsyncSelect from 'react-select/async';
import { countries, deliveries, findOwners, first, setter, tags } from './order.js';

const option = (value) => ({ value, label: value });
const loadOwners = async (text) => (await findOwners(text)).map(option);
const addCalendar = (input) => flatpickr(input, { dateFormat: 'F j, Y', onChange: ([day]) => setter('paid')(flatpickr.formatDate(day, 'Y-m-d')) });

createRoot(document.querySelector('main')).render(
  <form style={{ display: 'grid', gap: 12, maxWidth: 500 }}>
    <DateField defaultValue={parseDate(first.due)} onChange={(day) => setter('due')(String(day))}>
      <Label>Due date</Label><DateInput>{(segment) => <DateSegment segment={segment} />}</DateInput>
    </DateField>
    <label>Paid <input ref={addCalendar} /></label>
    <NumberField minValue={0} maxValue={99} defaultValue={first.quantity} onChange={setter('quantity')}><Label>Quantity</Label><Input /></NumberField>
    <Select defaultValue={first.country} onChange={setter('country')}>
      <Label>Country</Label><Button><SelectValue /></Button>
      <Popover style={{ background: 'white' }}><ListBox>{countries.map((name) => <ListBoxItem key={name} id={name}>{name}</ListBoxItem>)}</ListBox></Popover>
    </Select>
    <label htmlFor="owner">Owner</label>
    <AsyncSelect inputId="owner" defaultValue={option(first.owner)} loadOptions={loadOwners} onChange={({ value }) => setter('owner')(value)} />
    <label htmlFor="tags">Tags</label>
    <ReactSelect inputId="tags" isMulti defaultValue={first.tags.map(option)} options={tags.map(option)} onChange={(all) => setter('tags')(all.map(({ value }) => value))} />
    <RadioGroup defaultValue={first.delivery} onChange={setter('delivery')}>
      <Label>Delivery</Label>{deliveries.map((name) => <Radio key={name} value={name}>{name}</Radio>)}
    </RadioGroup>
    <Slider step={5} defaultValue={first.discount} onChange={setter('discount')}>
      <Label>Discount</Label><SliderTrack style={{ height: 20 }}><SliderThumb style={{ width: 20, height: 20, background: 'gray' }} /></SliderTrack>
    </Slider>
  </form>,
);
